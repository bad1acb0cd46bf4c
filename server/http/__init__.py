"""What the pages' routes and the Lichess API share: reading a request, and counting its connection."""
