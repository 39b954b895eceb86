# Usage: cmake -DMSGFMT=PROGRAM -DPO=FILE -DNAME=NAME -P embed.cmake
# Compiles a .po into NAME.c, which has NAME_mo and NAME_mo_size. With no msgfmt the size is zero.
set(hex "")
if(MSGFMT)
  execute_process(COMMAND ${MSGFMT} --check ${PO} -o ${NAME}.mo RESULT_VARIABLE failure)
  if(failure)
    message(FATAL_ERROR "msgfmt could not compile ${PO}: ${failure}")
  endif()
  file(READ ${NAME}.mo hex HEX)
endif()
string(REGEX REPLACE "(..)" "0x\\1,\n" bytes "${hex}")
file(WRITE ${NAME}.c "const unsigned char ${NAME}_mo[] = {\n${bytes}0};\n"
                     "const unsigned long ${NAME}_mo_size = sizeof ${NAME}_mo - 1;\n")
