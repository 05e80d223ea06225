"""Finding plays for the seat to move. Every play that is found goes through the rule checks."""
