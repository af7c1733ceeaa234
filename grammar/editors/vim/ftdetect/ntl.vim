autocmd BufRead,BufNewFile *.ntl setfiletype ntl
