"""The agent loop: from a request, through planning and permission, to events that any front end can show."""
