"""Swiss, round robin and arena. All that decides one is stored, so any server can carry it on at any moment."""
