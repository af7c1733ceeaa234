return function(seconds)
    local twice = seconds * 2
    wait(seconds)
    return twice
end
