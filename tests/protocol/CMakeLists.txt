if(TARGET ticklet_protocol)
  ticklet_test(protocol_messages messages.c)
  target_link_libraries(protocol_messages PRIVATE ticklet_protocol)
endif()
