"""The dashboard, in Chromium."""
