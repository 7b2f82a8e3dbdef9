"""What language plugins share: cleaning, tokens and sentences."""
