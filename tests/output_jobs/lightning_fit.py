import sys

import pytorch_lightning as lightning
import torch
from pytorch_lightning.callbacks import RichProgressBar, TQDMProgressBar


class Regression(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(8, 1)

    def training_step(self, batch):
        loss = (self.layer(batch) - batch.sum(1, keepdim=True)).square().mean()
        self.log("loss", loss, prog_bar=True)
        return loss

    def validation_step(self, batch):
        self.log("val_loss", self.layer(batch).square().mean(), prog_bar=True)

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), 0.01)


torch.manual_seed(int(sys.argv[1]))
data = torch.utils.data.DataLoader(torch.randn(512, 8), 8)
for bar in (TQDMProgressBar(), RichProgressBar()):
    lightning.Trainer(max_epochs=2, callbacks=[bar]).fit(Regression(), data, data)
