"""The console page's routes and jobs."""
