"""`skillvow rename`: a plan of edits and moves, carried out whole or not at all."""
