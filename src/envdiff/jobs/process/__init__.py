"""What a process has loaded and set, and a snapshot under its conditions. It starts no job."""
