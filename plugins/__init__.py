"""The built-in features. Each module or package here is one plugin."""
