"""The sockets of a worker, and the limits on what their clients can hold."""
