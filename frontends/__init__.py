"""What people and the model talk to. These modules only parse and present."""
