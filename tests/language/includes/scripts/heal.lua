assert(msg.Amount > 0, "nothing to heal") -- fault: nothing to heal (Health handling Heal
self.Points = self.Points + msg.Amount
