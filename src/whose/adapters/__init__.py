"""What we read from: logs, photos, videos and cameras."""
