<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tensorsleuth-case">
    <comment>tensorsleuth case</comment>
    <sub-class-of type="application/zip"/>
    <icon name="tensorsleuth"/>
    <glob pattern="*.sleuth"/>
  </mime-type>
</mime-info>
