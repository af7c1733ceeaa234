msg.Amount = msg.Amont
--               ^ error[unknown-field]: 'Damage' has no field
--                 hint: 'Amount'
msg.Source = self
--           ^ error[type-mismatch]: the component Scripted in Damage.Source
