#include "tests/fuzz/fuzz.h"

void fuzz_begin(void)
{
    write_file("save/players.xml", bytes_of(""));
    seed(bytes_of("<persistentplayerdata>"
                  "<player platform='EOS' userid='7' playername='Zo&#235;' position='1,60,-2'>"
                  "<bedroll pos='3,60,4'/><backpack pos='5,6,7'/><lpblock pos='-8,9,10'/>"
                  "<questpositions><position id='1' positiondatatype='2' pos='1e3,0,2.5'/>"
                  "</questpositions></player><player id='a b'><acl id='7'/></player>"
                  "<allies><ally aplatform='EOS' auserid='7' bplatform='EOS' buserid='8' "
                  "status='allies'/></allies></persistentplayerdata>"));
    seed(bytes_of("<!DOCTYPE p [<!ENTITY n 'name'>]><p><player id='1' playername='&n;'/></p>"));
}

void fuzz(struct bytes input)
{
    put_file("save/players.xml", input);
    read_source("save");
}
