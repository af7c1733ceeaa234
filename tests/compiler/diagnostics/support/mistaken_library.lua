local unused = 1
--    ^ warning[unused-local]: 'unused'
return { first = function(_) return Costs[1] + MaxLevle end }
--                                             ^ error[unknown-name]: 'MaxLevle'
--                                               hint: 'MaxLevel'
