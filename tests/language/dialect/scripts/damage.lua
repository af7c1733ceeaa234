self.Health = self.Health - msg.Amount
