"""The matrix model and its bot: on people out of sample, and in simulation."""
