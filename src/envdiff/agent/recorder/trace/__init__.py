"""What ``run --trace`` records of a model's layers."""
