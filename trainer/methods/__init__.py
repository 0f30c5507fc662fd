"""One module for each way to train. `trainer.starting.METHODS` lists them."""
