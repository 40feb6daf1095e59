"""Two traces side by side: which values pair up, and where they first differ."""
