apiVersion: v1
kind: Secret
metadata:
  name: card-reader
  namespace: kiosk
stringData:
  token: ENC[AES256_GCM,data:MYtx1+1vDg==,iv:D4hEo4VBq9dtdVD4z+oN9JenIakZ7nWbZvYgrGup190=,tag:FbPF/8QSnVMowrJICXLtmA==,type:str]
sops:
  age:
    - enc: |
        -----BEGIN AGE ENCRYPTED FILE-----
        YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IFgyNTUxOSBTYk0rOTNoUy9BWndhaURy
        aGdiL2E4cXpOUXA4c3NFYnpYNlNZenVKZFQ0CmZhYmVWZmM2YVg1b3RBWXg1M3Fr
        d0gvdEF3MW5ramF6OERxOEluNXZnODgKLS0tIGRmTDJMbEY0eSs0VHdManZOVmpk
        N0o3ZHhZai9SdExGdUdUbGRPNldCNmMKYD9H14gUzsZV+n+9ZzzodSEgKA4B4cJq
        O/QdqXhe6HIdisDbWlX64IW20/tlQi6o8DDdYPFzfoFxeOa1cS8KKw==
        -----END AGE ENCRYPTED FILE-----
      recipient: age1k4cn2mm5atwje538mcz0tunuutjlzk9kd8p5rpkgxkdwnrnza4qsey5cpn
  encrypted_regex: ^(data|stringData)$
  lastmodified: "2026-12-26T04:50:24Z"
  mac: ENC[AES256_GCM,data:1fdRFhBJ4iMskhF7kI+tTJ/vY37MJWhRn4NSMWXrVAiARFZg6Xw8aFqHropeCM+v5xUtG2xWBfy1tCQeGRe0LBTBaWEhRNY3RtOwnVJySeqHYljTIVbnccarEj23ik0KSaO7l9iZl/0d9fgtHt78fYw9gso+R0VRNUcPXBOzNog=,iv:z4O02/FUIsBFYcQPg3wRCNeOtywhD+I9PN/KA2IM1fs=,tag:dl9mQiS/RUmTAKMafeEjCA==,type:str]
  version: 3.13.1
