<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-asnmf-study">
    <comment>asnmf study</comment>
    <sub-class-of type="application/json"/>
    <icon name="asnmf"/>
    <glob pattern="*.asnmf"/>
  </mime-type>
</mime-info>
