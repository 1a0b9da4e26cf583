"""Version 1, which was made for DROP's passages and for short claims. The program search shares its terms."""
