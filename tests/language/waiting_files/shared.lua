local before = self.Sum
wait(1)
self.Sum = Slow.double(before) + msg.N
