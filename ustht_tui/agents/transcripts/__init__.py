"""Reading the logs that agents keep of their conversations."""
