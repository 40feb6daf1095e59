"""What a job produced, and how far apart two such results are."""
