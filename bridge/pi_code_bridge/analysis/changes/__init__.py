"""What has changed, and what that reaches."""
