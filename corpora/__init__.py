"""Model-written sample documents. `README.md` describes them."""
