"""The commands, in groups. Each group gets the services that it uses."""
