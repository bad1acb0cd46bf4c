"""The web adapter: pages, the routes for programs, and the WebSocket."""
