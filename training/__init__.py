"""Scripts that fit the shipped weights again. Run each as `python -m training.NAME DATA`."""
