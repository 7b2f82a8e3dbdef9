"""What users see: views of results, their rendering, and progress."""
