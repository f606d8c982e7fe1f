"""A mesh or a cloud that someone brings becomes a hull."""
