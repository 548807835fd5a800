"""What `watch` sees, drawn for windows, video files and the web page."""
