msg.Amount = msg.Amount - math.floor(self.Rating)
-- The file ends in a comment, without a newline.