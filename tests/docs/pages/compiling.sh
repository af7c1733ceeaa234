# shellcheck shell=bash
at_line 11 game.ntl <<'END'
.component Health { .field int32 Points; .handler Tick { .body { local foe = entity
        local left = foe.Health.Pionts
        print(left) } } }
END
expect 1 ntlc game.ntl --check
shows_part_of err Pionts

cat >game.ntl <<'END'
.message Hit { .field int32 Amount; }
.component Health {
    .field int32 Points;
    .handler Hit { .body { self.Points = self.Points - msg.Amount } }
    .handler Hit { .state post; .body { print(("%d left"):format(self.Points)) } }
}

.component Armor {
    .field int32 Rating;
    .handler Hit { .state pre; .priority low; .body { msg.Amount = msg.Amount - self.Rating } }
}
.component Timer { .field float Age; .handler Tick { .body { self.Age = self.Age + msg.Dt } } }
.entity Knight { .components { Health, Armor, Timer } }
END
expect 0 ntlc --explain game.ntl
shows_part_of out Knight
