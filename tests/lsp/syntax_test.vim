" Checks grammar/editors/vim in Vim or Neovim:  vim -Nu NONE -es -S syntax_test.vim
let s:here = expand('<sfile>:p:h')
let s:root = fnamemodify(s:here, ':h:h')
let &runtimepath = s:root . '/grammar/editors/vim,' . &runtimepath
set noswapfile
filetype plugin indent on
syntax on
execute 'edit' fnameescape(s:here . '/highlighting.ntl')

function s:Expect(text, group) abort
    call cursor(1, 1)
    call assert_notequal(0, search('\C\V' . escape(a:text, '\'), 'c'), a:text)
    call assert_equal(a:group, synIDattr(synID(line('.'), col('.'), 1), 'name'), a:text)
endfunction

call assert_equal('ntl', &filetype)
call assert_equal('// %s', &commentstring)
for [s:text, s:group] in [
        \ ['// What', 'ntlComment'], ['//more', 'ntlPath'], ['.ENUM', 'ntlDirective'],
        \ ['Element {', 'ntlName'], ['0x1F', 'ntlNumber'], ['/// Doc', 'ntlDocComment'],
        \ ['int32', 'ntlType'], ['.4]', ''], ['4]', 'ntlNumber'], ['5f', 'ntlNumber'],
        \ ['.transient', 'ntlDirective'], ['.Fire;', ''], ['SuperHigh', 'ntlOrder'],
        \ ['// a comment', 'ntlBeforeBody'], ['local half', 'ntlLuaKeyword'],
        \ ['2 --', 'ntlLuaNumber'], ['-- a Lua', 'ntlLuaComment'], ['"}"', 'ntlLuaString'],
        \ ['} ]]', 'ntlLuaString'], ['if half', 'ntlLuaKeyword'], ['3 do', 'ntlLuaNumber'],
        \ ['deep', 'ntlLuaString'], ['22', 'ntlLuaNumber'], ['.field bool', 'ntlDirective'],
        \ ['true;', 'ntlBoolean'], ['in NTL', 'ntlComment'], ['{name}', 'ntlTestName'],
        \ ['while', 'ntlLuaKeyword'], ['.const', 'ntlDirective'], ['\n"', 'ntlEscape'],
        \ ['map<', 'ntlType'], ['message>', 'ntlType'],
        \ ['entity Hob', 'ntlDirective'], ['Hobgoblin', 'ntlName'],
        \ ['self.', 'ntlLuaGiven'], ['.field,', 'ntlLuaMember'], ['print', 'ntlLuaBuiltin']]
    call s:Expect(s:text, s:group)
endfor

" Both grammars know each directive that the compiler does.
let s:textmate = join(readfile(s:root . '/grammar/editors/vscode/ntl.tmLanguage.json'))
call assert_equal('source.ntl', json_decode(s:textmate).scopeName)
let s:directives = filter(map(readfile(s:root . '/ntlc/syntax/ntl_tree.h'),
    \ {_, line -> matchstr(line, '^ *X(\w*, "\zs\.\w*')}), {_, name -> name !=# ''})
call assert_inrange(20, 99, len(s:directives))
enew
setfiletype ntl
for s:directive in s:directives
    call setline(1, s:directive)
    call s:Expect(s:directive, 'ntlDirective')
    call assert_match('[:|]' . s:directive[1:] . '[|)]', s:textmate)
endfor

" Typing, with no blanks at the start of any line.
let s:typed = ['.component A', '{', '    .handler Tick // not {', '    {', '        .body',
    \ '        {', '            if msg.Dt // 2 > 1 then -- long', '                print("--")',
    \ '            else', '                local ending = 1', '                ending = 2',
    \ '            end', '        }', '    }', '}']
enew!
setfiletype ntl
call feedkeys('i' . join(map(copy(s:typed), {_, line -> trim(line)}), "\r") . "\e", 'ntx')
call assert_equal(s:typed, getline(1, '$'))
let s:long_string = ['.test "t"', '{', '    print([[', ' kept', ']])']
enew!
setfiletype ntl
call setline(1, s:long_string)
silent normal! gg=G
call assert_equal(s:long_string, getline(1, '$'))

for s:error in v:errors
    verbose echomsg s:error
endfor
execute empty(v:errors) ? 'qall!' : 'cquit!'
