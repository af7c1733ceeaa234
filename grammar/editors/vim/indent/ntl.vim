" Indentation while typing. It sees only the line before; `ntlc fmt` has the last word.
if exists('b:did_indent')
    finish
endif
let b:did_indent = 1

setlocal autoindent indentexpr=NtlIndent(v:lnum) indentkeys=0},0),0],!^F,o,O,0=end,0=else,0=until
" A name that only starts with `end` goes back to where it was.
let &l:indentkeys .= substitute('abcdefghijklmnopqrstuvwxyz_', '.', ',0=\~end&', 'g')
let b:undo_indent = 'setlocal autoindent< indentexpr< indentkeys<'

let s:opens = '\C\%([{([]\|\<\%(then\|do\|else\|repeat\)\|\<function\>[^()]*([^()]*)\)\s*$'
let s:closes = '\C^\s*\%([})\]]\|\%(end\|else\|elseif\|until\)\>\)'

function! s:Group(line, column) abort
    return synIDattr(synID(a:line, a:column, 1), 'name')
endfunction

" The line without the comment that ends it.
function! s:Code(line) abort
    let l:text = getline(a:line)
    let l:start = match(l:text, '--\|//')
    while l:start >= 0 && s:Group(a:line, l:start + 1) !~# 'Comment$'
        let l:start = match(l:text, '--\|//', l:start + 2)
    endwhile
    return l:start < 0 ? l:text : strpart(l:text, 0, l:start)
endfunction

function! NtlIndent(line) abort
    let l:previous = prevnonblank(a:line - 1)
    " The blanks in a long string are part of it.
    if l:previous == 0 || s:Group(a:line, 1) ==# 'ntlLuaString'
        return -1
    endif
    let l:levels = (s:Code(l:previous) =~# s:opens) - (getline(a:line) =~# s:closes)
    return max([0, indent(l:previous) + l:levels * shiftwidth()])
endfunction
