"""What the questions' tables and figures share, and the page that holds them."""
