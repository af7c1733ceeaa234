self.Points = self.Points + msg.Amount
