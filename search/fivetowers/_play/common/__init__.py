"""What every screen is made of: events, views, jobs, buttons and seats."""
