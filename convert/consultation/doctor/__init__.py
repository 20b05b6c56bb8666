"""What a doctor sees and returns, and a model as the doctor."""
