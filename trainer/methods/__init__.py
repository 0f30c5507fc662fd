"""One module for each way to train. `trainer.running.METHODS` lists them."""
