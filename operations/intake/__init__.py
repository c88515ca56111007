"""From a hook to a stored row: the queue, its worker, a call's outputs and its moves."""
