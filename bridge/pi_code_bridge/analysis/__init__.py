"""What the code means, from the back ends: the concepts that every feature builds on."""
