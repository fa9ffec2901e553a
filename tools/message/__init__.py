"""Email, through the user's own SMTP server."""
